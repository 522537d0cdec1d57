# The script knows .data but not .data.*, so -fdata-sections takes data out of the copied range.
set(DATA "*(.data)")
add_firmware(main.c)
