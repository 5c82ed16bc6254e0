from nanameyomi.cli import main

main(prog_name="nanameyomi")
