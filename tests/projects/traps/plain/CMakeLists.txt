# Firmware with no trap of its own, for tests that change its flash or what surrounds the build.
add_firmware(../board/main.c)
