# A header for the boot loader and a list of drivers, neither under KEEP. Section GC drops both.
set(TABLES "_header = .; *(.header) _drivers = .; *(.drivers) _drivers_end = .;")
add_firmware(main.c drivers.c)
