from hudserver.cli import main

main(prog_name="hudserver")
