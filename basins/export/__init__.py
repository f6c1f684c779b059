"""Taking results away: scripts, JSON, CSV and stand-alone pages."""
