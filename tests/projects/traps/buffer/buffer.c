#if defined NOLOAD
__attribute__((section(".noinit"))) char buffer[4096];
#elif defined INITIALISED
char buffer[4096] = {1};
#endif
