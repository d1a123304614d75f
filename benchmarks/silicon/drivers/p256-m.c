#include "driver.h"
#include "p256-m.h"

static inputs *given;

int psa_generate_random(uint8_t *output, size_t size)
{
    return fill_at_random(output, size);
}

void mbedtls_platform_zeroize(void *memory, size_t size)
{
    memset(memory, 0, size);
}

void open_keys(inputs *keys)
{
    given = keys;
}

void run_key_pair(uint8_t *output)
{
    p256_gen_keypair(output, output + 32);
}

void run_ecdh(uint8_t *output)
{
    p256_ecdh_shared_secret(output, given->secret, given->peer_point);
}

void run_sign(uint8_t *output)
{
    p256_ecdsa_sign(output, given->secret, given->digest, 32);
}

void run_verify(uint8_t *output)
{
    *output = p256_ecdsa_verify(given->signature, given->own_point, given->digest, 32) == P256_SUCCESS;
}
