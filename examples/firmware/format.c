#include "format.h"

#include <stdarg.h>
#include <stdbool.h>

static void put_number(void (*put)(char), int value, char kind, int width, char padding) {
  const unsigned base = kind == 'x' ? 16 : 10;
  const bool negative = kind != 'x' && value < 0;
  unsigned rest = negative ? -(unsigned)value : (unsigned)value;
  char reversed[13];
  int count = 0;
  do {
    if (kind == 't' && count == 1) reversed[count++] = '.';
    reversed[count++] = "0123456789abcdef"[rest % base];
    rest /= base;
  } while (rest != 0 || (kind == 't' && count < 3));
  if (negative) reversed[count++] = '-';
  for (; width > count; --width) put(padding);
  while (count > 0) put(reversed[--count]);
}

void format(void (*put)(char), const char* pattern, ...) {
  va_list values;
  va_start(values, pattern);
  for (; *pattern; ++pattern) {
    if (*pattern != '%') {
      put(*pattern);
      continue;
    }
    const char padding = *++pattern == '0' ? '0' : ' ';
    int width = 0;
    while (*pattern >= '0' && *pattern <= '9') width = width * 10 + *pattern++ - '0';
    if (*pattern == 's') {
      for (const char* text = va_arg(values, const char*); *text; ++text) put(*text);
    } else if (*pattern == 'c') {
      put((char)va_arg(values, int));
    } else {
      put_number(put, va_arg(values, int), *pattern, width, padding);
    }
  }
  va_end(values);
}
