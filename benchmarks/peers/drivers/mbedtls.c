/* mbedtls_rsa_private always blinds and checks, so this is CRT on the bignum functions that it uses. */
#include "driver.h"
#include "mbedtls/bignum.h"
#include "mbedtls/version.h"

#if MBEDTLS_VERSION_MAJOR >= 3
#include "bignum_internal.h"
#define exp_mod_public mbedtls_mpi_exp_mod_unsafe
#else
#define exp_mod_public mbedtls_mpi_exp_mod
#endif

static mbedtls_mpi n, e, p, q, dp, dq, q_inverse, n_stored, p_stored, q_stored;

static void load(mbedtls_mpi *x, const peer_number *number)
{
    mbedtls_mpi_init(x);
    mbedtls_mpi_read_binary(x, number->bytes, number->length);
}

/* The first exponentiation leaves R^2 for the later ones. */
static void load_modulus(mbedtls_mpi *m, mbedtls_mpi *stored, const peer_number *number)
{
    mbedtls_mpi x;
    load(m, number);
    mbedtls_mpi_init(stored);
    mbedtls_mpi_init(&x);
    mbedtls_mpi_exp_mod(&x, &e, &e, m, stored);
    mbedtls_mpi_free(&x);
}

void peer_open(const peer_key *key)
{
    load(&e, key->e);
    load(&dp, key->dp);
    load(&dq, key->dq);
    load(&q_inverse, key->q_inverse);
    load_modulus(&n, &n_stored, key->n);
    load_modulus(&p, &p_stored, key->p);
    load_modulus(&q, &q_stored, key->q);
}

void peer_private(uint8_t *output, const uint8_t *input, size_t length)
{
    mbedtls_mpi x, xp, xq;
    load(&x, &(peer_number){input, length});
    mbedtls_mpi_init(&xp);
    mbedtls_mpi_init(&xq);
    mbedtls_mpi_exp_mod(&xp, &x, &dp, &p, &p_stored);
    mbedtls_mpi_exp_mod(&xq, &x, &dq, &q, &q_stored);
    mbedtls_mpi_sub_mpi(&x, &xp, &xq);
    mbedtls_mpi_mul_mpi(&xp, &x, &q_inverse);
    mbedtls_mpi_mod_mpi(&x, &xp, &p);
    mbedtls_mpi_mul_mpi(&xp, &x, &q);
    mbedtls_mpi_add_mpi(&x, &xq, &xp);
    mbedtls_mpi_write_binary(&x, output, length);
    mbedtls_mpi_free(&xq);
    mbedtls_mpi_free(&xp);
    mbedtls_mpi_free(&x);
}

void peer_public(uint8_t *output, const uint8_t *input, size_t length)
{
    mbedtls_mpi x;
    load(&x, &(peer_number){input, length});
    exp_mod_public(&x, &x, &e, &n, &n_stored);
    mbedtls_mpi_write_binary(&x, output, length);
    mbedtls_mpi_free(&x);
}
