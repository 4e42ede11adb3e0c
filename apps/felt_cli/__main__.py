from felt_cli.main import main

main()
