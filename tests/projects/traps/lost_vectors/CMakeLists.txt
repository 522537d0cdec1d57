# The script KEEPs the vector table, but it lacks `used`, so LTO drops it before the linker looks.
add_firmware(../board/main.c)
target_compile_definitions(app PRIVATE VECTOR_ATTRIBUTES=)
