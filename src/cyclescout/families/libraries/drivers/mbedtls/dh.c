/* `mbedtls_dhm_context` takes no exponent from outside. With a fresh one, this call is all that it computes. */
#include "glue.h"
#include "mbedtls/bignum.h"

int drive_dh_power(uint8_t *output, const dh_job *job, void *prepared)
{
    (void)prepared;
    mbedtls_mpi prime, base, exponent, power;
    mbedtls_mpi_init(&prime);
    mbedtls_mpi_init(&base);
    mbedtls_mpi_init(&exponent);
    mbedtls_mpi_init(&power);
    int status = mbedtls_mpi_read_binary(&prime, BYTES(job->prime)) ||
                 mbedtls_mpi_read_binary(&base, BYTES(job->base)) ||
                 mbedtls_mpi_read_binary(&exponent, BYTES(job->exponent)) ||
                 mbedtls_mpi_exp_mod(&power, &base, &exponent, &prime, NULL) ||
                 mbedtls_mpi_write_binary(&power, output, job->prime->length);
    mbedtls_mpi_free(&power);
    mbedtls_mpi_free(&exponent);
    mbedtls_mpi_free(&base);
    mbedtls_mpi_free(&prime);
    return status;
}
