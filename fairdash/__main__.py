from fairdash.cli import main

main()
