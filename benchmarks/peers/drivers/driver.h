/* What each library's driver offers: bare RSA, with no padding, no blinding and no check of the result. */
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes; /* big-endian */
    size_t length;
} peer_number;

typedef struct {
    const peer_number *n, *e, *p, *q, *dp, *dq, *q_inverse;
} peer_key;

/* Not timed: parses the key, and works out whatever the library can keep with it. */
void peer_open(const peer_key *key);

/* An error shows as a wrong output. */
void peer_private(uint8_t *output, const uint8_t *input, size_t length);
void peer_public(uint8_t *output, const uint8_t *input, size_t length);
