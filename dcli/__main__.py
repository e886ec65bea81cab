from dcli.cli import main

main()
