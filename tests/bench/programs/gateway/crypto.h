// Encrypts readings and checks the signatures of updates.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void crypto_start(void);

// Writes the message encrypted and in Base64. Returns the text's length, or 0 if it cannot.
size_t seal(const void* message, size_t size, uint8_t* text, size_t capacity);

void update_begin(void);
void update_add(const uint8_t* bytes, size_t size);
bool update_is_signed(const uint8_t* signature, size_t size);
