/*
 * The protected records of TLS 1.3 (RFC 8446, section 5).
 *
 * A record stands in a room that is aligned to 4 bytes: its body starts CS_TLS13_HEADROOM bytes in, and its header just
 * before that. The inner plaintext is the data, its type, and any zeros. It is aligned too, and is either the room's
 * body or apart from the room.
 *
 * Timing reveals the lengths of a record and of its padding, and whether it is authentic. Secrets are left on the stack.
 */
#ifndef CS_TLS13_RECORDS_H
#define CS_TLS13_RECORDS_H

#include "symmetric/common/aead.h"

enum { CS_TLS13_HEADROOM = 8, CS_TLS13_HEADER_BYTES = 5, CS_TLS13_HEADER_AT = 3 };

/* In place of a length, for a record that is not authentic. */
#define CS_TLS13_REFUSED UINT32_MAX

typedef struct {
    const cs_aead *aead;
    size_t key_bytes, direction_bytes;
} cs_tls13_cipher;

/* One for sending and one for receiving, each of `direction_bytes`. */
typedef struct {
    uint64_t sequence;
    uint8_t iv[CS_NONCE_BYTES];
    uint32_t owners_word; /* never touched here */
    _Alignas(8) uint8_t context[];
} cs_tls13_direction;

/* From the key and then the IV. Its records count from 0. */
void cs_tls13_set_keys(const cs_tls13_cipher *cipher, cs_tls13_direction *direction, const uint8_t *keys);

/* Writes the header, and a body that is longer than the inner plaintext by the tag. */
void cs_tls13_seal(const cs_tls13_cipher *cipher, cs_tls13_direction *direction, uint8_t *room, const uint8_t *inner,
                   size_t inner_bytes);

/* Returns the length of the data and its type together, which is 0 if there is no type. A refusal writes nothing. */
uint32_t cs_tls13_open(const cs_tls13_cipher *cipher, cs_tls13_direction *direction, uint8_t *inner,
                       const uint8_t *room);

/* As the room's header states it. */
CS_INLINE size_t cs_tls13_body_bytes(const uint8_t *room)
{
    return (size_t)room[CS_TLS13_HEADROOM - 2] << 8 | room[CS_TLS13_HEADROOM - 1];
}

#endif
