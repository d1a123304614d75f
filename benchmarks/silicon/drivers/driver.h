/* A driver has `open_keys`, which is not timed, and a `run_` for each operation. An error shows as a wrong output. */
#include <stdint.h>
#include <string.h>

/* Numbers are big-endian, but for X25519's. `_Case.inputs` in operations.py fills it. */
typedef struct {
    uint8_t secret[32], own_point[64], peer_point[64], digest[32], signature[64];
    uint8_t x25519_secret[32], x25519_peer[32];
    uint8_t n[256], p[128], q[128], dp[128], dq[128], q_inverse[128], ciphertext[256], padded[256];
    uint8_t block[1024];
} inputs;

enum { MESSAGE_BYTES = 25 /* at the end of `padded` */ };

/* Stands in for a chip's random number generator. */
static inline int fill_at_random(uint8_t *output, unsigned size)
{
    static uint32_t state = 1;
    while (size--) {
        state = state * 1664525u + 1013904223u;
        *output++ = (uint8_t)(state >> 24);
    }
    return 0;
}
