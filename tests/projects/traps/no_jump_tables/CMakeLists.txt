# The project forbids jump tables, because on a Cortex-M0 they call libgcc, which is in flash.
add_firmware(main.c command.c)
target_compile_options(app PRIVATE -fno-jump-tables)
set_source_files_properties(command.c PROPERTIES COMPILE_OPTIONS -mcpu=cortex-m0)
