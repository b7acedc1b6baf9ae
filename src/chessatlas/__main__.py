from chessatlas.cli import main

main()
