# At -O1 this function in RAM needs nothing from flash. Other flags leave its helper out of line,
# or turn its switch into a table of constants.
add_firmware(main.c erase.c)
target_compile_options(app PRIVATE -O1)
