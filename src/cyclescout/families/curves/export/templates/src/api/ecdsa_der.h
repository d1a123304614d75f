/* An ECDSA signature in DER: a sequence of the integers r and s. Raw, each is big-endian and has `length` bytes. */
#ifndef CYCLESCOUT_ECDSA_DER_H
#define CYCLESCOUT_ECDSA_DER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns how many bytes it wrote: 2 length + 8 at most. */
size_t cyclescout_ecdsa_to_der(uint8_t *der, const uint8_t *raw, size_t length);

/* Refuses all but the one encoding that DER allows, so that each pair of numbers has one form. */
bool cyclescout_ecdsa_from_der(uint8_t *raw, size_t length, const uint8_t *der, size_t der_bytes);

#endif
