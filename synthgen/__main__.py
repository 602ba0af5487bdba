from synthgen.cli.main import main

main(prog_name="synthgen")
