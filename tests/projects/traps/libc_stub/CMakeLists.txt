# Only the C library calls _sbrk, and LTO learns too late that malloc is needed.
add_firmware(main.c stubs.c)
target_link_options(app PRIVATE --specs=nano.specs --specs=nosys.specs)
