/* The signer's product of the matrix and a mask. */
#include "ml_dsa/ml_dsa.h"

CS_INLINE int32_t *stored_row(const cs_dsa_program *program, cs_dsa_signer *signer, size_t row)
{
    return signer->polynomials[program->rows + (1 + row) * program->columns];
}

CS_INLINE void transform_mask(const cs_dsa_program *program, cs_dsa_signer *signer, int32_t *p, size_t nonce,
                              size_t column)
{
    uint8_t *const mask = cs_dsa_mask_at(program, signer, column);
    cs_dsa_draw_mask(program, signer, mask, nonce + column);
    program->unpack_mask(p, mask);
    program->forward(p);
}

CS_ROUTINE void cs_dsa_store_matrix(const cs_dsa_program *program, cs_dsa_signer *signer, const uint8_t *private_key)
{
    CS_TRACE((), (rows));
    CS_COUNT(rows, program->rows);
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++)
        cs_dsa_sample_row(program, &signer->sampler.sponge, stored_row(program, signer, row), private_key, row);
}

CS_ROUTINE void cs_dsa_commit_stored(const cs_dsa_program *program, cs_dsa_signer *signer, const uint8_t *private_key,
                                     size_t nonce)
{
    CS_TRACE((), (rows, columns));
    CS_COUNT(rows, program->rows);
    CS_COUNT(columns, program->columns);
    (void)private_key;
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++)
        transform_mask(program, signer, signer->polynomials[program->rows + column], nonce, column);
    lattice_clear(signer->polynomials, program->rows * sizeof *signer->polynomials);
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++) {
        const int32_t *const masks = signer->polynomials[program->rows];
        program->dot(signer->polynomials[row], stored_row(program, signer, row), masks, CS_COEFFICIENTS);
    }
}

/* Column by column, so that one mask at a time is enough. */
CS_ROUTINE void cs_dsa_commit_streamed(const cs_dsa_program *program, cs_dsa_signer *signer, const uint8_t *private_key,
                                       size_t nonce)
{
    CS_TRACE((), (rows, entries));
    CS_COUNT(rows, program->rows);
    CS_COUNT(entries, program->rows * program->columns);
    int32_t *const mask = signer->polynomials[program->rows];
    lattice_clear(signer->polynomials, program->rows * sizeof *signer->polynomials);
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++) {
        transform_mask(program, signer, mask, nonce, column);
        LATTICE_ROLLED
        for (size_t row = 0; row != program->rows; row++)
            cs_dsa_add_entry(program, &signer->sampler, signer->polynomials[row], mask, private_key,
                             256 * row + column);
    }
}
