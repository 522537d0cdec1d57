# --wrap redirects only references between objects, and LTO makes one object of them all.
add_firmware(main.c sensor.c calibration.c)
target_link_options(app PRIVATE -Wl,--wrap=read_sensor)
