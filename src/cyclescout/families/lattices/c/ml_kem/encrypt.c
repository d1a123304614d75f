/* K-PKE's encryption and decryption. */
#include "ml_kem/ml_kem.h"

enum { ERROR_BYTES = 128 };

CS_ROUTINE uint32_t cs_kem_encrypt(const cs_kem_program *program, uint8_t *ciphertext, const uint8_t *expected,
                                   const uint8_t *public_key, cs_kem_workspace *workspace)
{
    CS_TRACE((), (rows, recalled_rows, compared_words));
    const size_t rank = program->rank;
    CS_COUNT(rows, rank);
    uint8_t *const kept = (uint8_t *)(workspace->entries + program->vector_at + CS_COEFFICIENTS);
    LATTICE_ROLLED
    for (size_t column = 0; column != rank; column++) {
        if (program->recall) {
            CS_COUNT(recalled_rows, 1);
            cs_kem_prf(program, workspace, kept + program->noise_bytes * column, program->noise_bytes, column);
        } else {
            cs_kem_transformed_noise(program, workspace, cs_kem_vector(program, workspace, column), column, 1);
        }
    }

    /* The transposed matrix gives u, and the key, as one more row, gives v. */
    cs_kem_operands operands = {public_key + CS_KEM_PACKED_BYTES * rank, 0, 0x100, program->recall, kept};
    uint32_t difference = 0;
    LATTICE_ROLLED
    for (size_t row = 0; row <= rank; row++) {
        const bool is_v = row == rank;
        operands.indices = row;
        if (is_v) {
            operands.row = public_key;
            operands.step = 0;
        }
        lattice_clear(workspace->sum, sizeof workspace->sum);
        program->product(program, workspace, &operands);
        program->inverse(workspace->sum);
        cs_kem_prf(program, workspace, (uint8_t *)workspace->entries, ERROR_BYTES, rank + row);
        cs_kem_add_noise(workspace->sum, (uint8_t *)workspace->entries);
        if (is_v)
            cs_kem_add_message(workspace->sum, workspace->message);

        const size_t offset = program->u_bytes * row, bytes = is_v ? program->v_bytes : program->u_bytes;
        uint8_t *const output = ciphertext ? ciphertext + offset : (uint8_t *)workspace->sum;
        (is_v ? program->compress_v : program->compress_u)(output, workspace->sum);
        if (!ciphertext) {
            CS_COUNT(compared_words, bytes / 4);
            difference |= lattice_difference(output, expected + offset, bytes);
        }
    }
    return difference;
}

CS_ROUTINE void cs_kem_decrypt(const cs_kem_program *program, const uint8_t *private_key, const uint8_t *ciphertext,
                               cs_kem_workspace *workspace)
{
    CS_TRACE((), (columns));
    cs_kem_operands operands = {private_key, 0, 0, NULL, ciphertext};
    if (program->recall) {
        operands.recall = cs_kem_recall_ciphertext;
    } else {
        CS_COUNT(columns, program->rank);
        LATTICE_ROLLED
        for (size_t column = 0; column != program->rank; column++)
            cs_kem_recall_ciphertext(program, cs_kem_vector(program, workspace, column), ciphertext, column);
    }
    lattice_clear(workspace->sum, sizeof workspace->sum);
    program->product(program, workspace, &operands);
    program->inverse(workspace->sum);
    int16_t *const v = cs_kem_vector(program, workspace, 0);
    program->decompress_v(v, ciphertext + program->u_bytes * program->rank);
    cs_kem_read_message(workspace->message, v, workspace->sum);
}
