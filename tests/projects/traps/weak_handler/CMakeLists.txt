# The real handler is linked only because its archive member also holds strlen. LTO works that call
# out, the member stays in the archive, and the weak default remains.
add_library(system STATIC system.c)
add_firmware(main.c name.c)
target_link_libraries(app PRIVATE system)
