from roost.server.main import main

main()
