#pragma once

// Like printf, with %c, %s, %d, %x and a width; %t is a number of tenths, as 21.5.
void format(void (*put)(char), const char* pattern, ...);
