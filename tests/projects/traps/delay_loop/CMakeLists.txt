# The delay exists only because its file is not optimised.
add_firmware(main.c delay.c)
set_source_files_properties(delay.c PROPERTIES COMPILE_OPTIONS -O0)
