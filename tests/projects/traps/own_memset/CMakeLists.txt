# At -O2 GCC sees that the loop in this memset is a memset, and calls it.
add_firmware(main.c memset.c)
target_compile_options(app PRIVATE -O1)
