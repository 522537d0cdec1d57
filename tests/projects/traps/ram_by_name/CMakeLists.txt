# The script puts one object and one archive in RAM by name. LTO's objects have other names.
set(FLASH_CODE "*(EXCLUDE_FILE(*erase.c.o* *libdriver.a:*) .text)
    *(EXCLUDE_FILE(*erase.c.o* *libdriver.a:*) .text.*)")
set(RAM_CODE "*erase.c.o*(.text .text.*) *libdriver.a:*(.text .text.*)")
add_library(driver STATIC program.c)
add_firmware(main.c erase.c)
target_link_libraries(app PRIVATE driver)
