/* The calls of wolfSSL's own benchmark, with its padding and blinding, but without the DER around a signature. */
#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/aes.h>
#include <wolfssl/wolfcrypt/chacha.h>
#include <wolfssl/wolfcrypt/curve25519.h>
#include <wolfssl/wolfcrypt/ecc.h>
#include <wolfssl/wolfcrypt/rsa.h>
#include <wolfssl/wolfcrypt/sha256.h>

#include "driver.h"

static inputs *given;
static const uint8_t zeros[16];
static WC_RNG rng;
static RsaKey rsa;
static ecc_key own, peer;
static mp_int r, s;
static wc_Sha256 hash;
static Aes aes;
static ChaCha chacha;

int generate_seed(unsigned char *output, unsigned size)
{
    return fill_at_random(output, size);
}

#define LOAD(field, name) mp_read_unsigned_bin(&rsa.field, given->name, sizeof given->name)

void open_keys(inputs *keys)
{
    given = keys;
    wc_InitRng(&rng);
    wc_InitRsaKey(&rsa, NULL);
    wc_RsaSetRNG(&rsa, &rng);
    rsa.type = RSA_PRIVATE;
    mp_set_int(&rsa.e, 65537);
    LOAD(n, n);
    LOAD(p, p);
    LOAD(q, q);
    LOAD(dP, dp);
    LOAD(dQ, dq);
    LOAD(u, q_inverse);
    wc_ecc_init(&own);
    wc_ecc_init(&peer);
    wc_ecc_import_unsigned(&own, given->own_point, given->own_point + 32, given->secret, ECC_SECP256R1);
    wc_ecc_import_unsigned(&peer, given->peer_point, given->peer_point + 32, NULL, ECC_SECP256R1);
    wc_ecc_set_rng(&own, &rng);
    mp_init(&r);
    mp_init(&s);
    wc_InitSha256(&hash);
    wc_AesSetKey(&aes, given->secret, 16, zeros, AES_ENCRYPTION);
    wc_Chacha_SetKey(&chacha, given->secret, 32);
}

void run_ecdh(uint8_t *output)
{
    wc_ecc_shared_secret(&own, &peer, output, &(word32){32});
}

void run_sign(uint8_t *output)
{
    wc_ecc_sign_hash_ex(given->digest, 32, &rng, &own, &r, &s);
    mp_to_unsigned_bin_len(&r, output, 32);
    mp_to_unsigned_bin_len(&s, output + 32, 32);
}

void run_verify(uint8_t *output)
{
    int is_valid = 0;
    mp_read_unsigned_bin(&r, given->signature, 32);
    mp_read_unsigned_bin(&s, given->signature + 32, 32);
    wc_ecc_verify_hash_ex(&r, &s, given->digest, 32, &is_valid, &own);
    *output = (uint8_t)is_valid;
}

void run_rsa_public(uint8_t *output)
{
    wc_RsaPublicEncrypt(given->padded + 256 - MESSAGE_BYTES, MESSAGE_BYTES, output, 256, &rsa, &rng);
}

void run_rsa_private(uint8_t *output)
{
    wc_RsaPrivateDecrypt(given->ciphertext, 256, output, 256, &rsa);
}

void run_sha256(uint8_t *output)
{
    (void)output;
    wc_Sha256Update(&hash, given->block, sizeof given->block);
}

void finish_sha256(uint8_t *output)
{
    wc_Sha256Final(&hash, output);
}

void run_aes_cbc(uint8_t *output)
{
    wc_AesSetIV(&aes, zeros);
    wc_AesCbcEncrypt(&aes, output, given->block, sizeof given->block);
}

void run_chacha20(uint8_t *output)
{
    wc_Chacha_SetIV(&chacha, zeros, 0);
    wc_Chacha_Process(&chacha, output, given->block, sizeof given->block);
}

#ifdef HAVE_CURVE25519
void run_x25519(uint8_t *output)
{
    wc_curve25519_generic(32, output, 32, given->x25519_secret, 32, given->x25519_peer);
}
#endif
