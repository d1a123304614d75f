/* A key on a curve. Each operation loads its group anew, as a handshake does. */
#include "glue.h"
#include "mbedtls/ecp.h"

typedef struct {
    mbedtls_ecp_group group;
    mbedtls_mpi secret;
    mbedtls_ecp_point point;
} curve_key;

static inline curve_key *key_on(mbedtls_ecp_group_id curve)
{
    curve_key *key = calloc(1, sizeof *key);
    mbedtls_ecp_group_init(&key->group);
    mbedtls_mpi_init(&key->secret);
    mbedtls_ecp_point_init(&key->point);
    mbedtls_ecp_group_load(&key->group, curve);
    return key;
}

static inline curve_key *private_key_on(mbedtls_ecp_group_id curve, const key_job *job)
{
    curve_key *key = key_on(curve);
    mbedtls_mpi_read_binary(&key->secret, BYTES(job->secret));
    return key;
}
