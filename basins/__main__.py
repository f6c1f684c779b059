from basins.cli import main

main()
