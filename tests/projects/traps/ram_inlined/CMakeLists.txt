# A function in .ramfunc lacks `noinline`. LTO inlines it into its caller in flash.
add_firmware(main.c erase.c)
