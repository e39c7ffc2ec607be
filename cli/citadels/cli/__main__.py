from citadels.cli import main

main()
