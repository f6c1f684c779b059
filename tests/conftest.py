import os

# Before NumPy loads: BLAS threads only slow matrices this small, and tests run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
