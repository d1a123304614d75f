/* A row times the vector. No operation uses an entry twice, so the most that RAM ever holds is one row. */
#include "ml_kem/ml_kem.h"

CS_INLINE void start_entry(const cs_kem_program *program, cs_sponge *sponge, const cs_kem_operands *operands,
                           size_t column)
{
    const uint32_t indices = (uint32_t)(operands->indices + column * operands->step);
    cs_sponge_seed(program->keccak, sponge, CS_SHAKE128_RATE, operands->row, CS_SEED_BYTES, indices | CS_SHAKE << 16);
}

CS_ROUTINE void cs_kem_product_by_row(const cs_kem_program *program, cs_kem_workspace *workspace,
                                      const cs_kem_operands *operands)
{
    CS_TRACE((), (sampled));
    const int16_t *entries = workspace->entries;
    if (operands->step && program->matrix_at) {
        const int16_t *const matrix = (const int16_t *)(const void *)(operands->row + program->matrix_at);
        entries = matrix + CS_COEFFICIENTS * program->rank * operands->indices;
    } else if (operands->step) {
        LATTICE_ROLLED
        for (size_t column = 0; column != program->rank; column++) {
            CS_COUNT(sampled, 1);
            start_entry(program, &workspace->sponge, operands, column);
            int16_t *const entry = workspace->entries + CS_COEFFICIENTS * column;
            cs_kem_uniform(program->keccak, &workspace->sponge, entry, 0, CS_COEFFICIENTS);
        }
    } else {
        cs_kem_unpack(workspace->entries, operands->row, CS_COEFFICIENTS * (unsigned)program->rank);
    }
    program->dot(workspace->sum, entries, workspace->entries + program->vector_at, 0, CS_COEFFICIENTS);
}

CS_ROUTINE void cs_kem_product_by_slice(const cs_kem_program *program, cs_kem_workspace *workspace,
                                        const cs_kem_operands *operands)
{
    CS_TRACE((), (columns, sampled, recalled));
    cs_sponge *const sponge = &workspace->sponge;
    LATTICE_ROLLED
    for (size_t column = 0; column != program->rank; column++) {
        CS_COUNT(columns, 1);
        int16_t *const p = cs_kem_vector(program, workspace, column);
        if (operands->recall) {
            CS_COUNT(recalled, 1);
            operands->recall(program, p, operands->kept, column);
        }
        if (operands->step) {
            CS_COUNT(sampled, 1);
            start_entry(program, sponge, operands, column);
        }
        LATTICE_ROLLED
        for (unsigned first = 0, surplus = 0; first != CS_COEFFICIENTS; first += CS_KEM_SLICE) {
            if (operands->step) {
                surplus = cs_kem_uniform(program->keccak, sponge, workspace->entries, surplus, CS_KEM_SLICE);
            } else {
                const uint8_t *const packed = operands->row + CS_KEM_PACKED_BYTES * column + first / 2 * 3;
                cs_kem_unpack(workspace->entries, packed, CS_KEM_SLICE);
            }
            program->dot(workspace->sum + first, workspace->entries, p + first, first, CS_KEM_SLICE);
        }
    }
}

CS_ROUTINE void cs_kem_recall_key(const cs_kem_program *program, int16_t *p, const uint8_t *kept, size_t column)
{
    CS_TRACE((), ());
    (void)program;
    cs_kem_unpack(p, kept + CS_KEM_PACKED_BYTES * column, CS_COEFFICIENTS);
}

CS_ROUTINE void cs_kem_recall_noise(const cs_kem_program *program, int16_t *p, const uint8_t *kept, size_t column)
{
    CS_TRACE((), ());
    program->noise(p, kept + program->noise_bytes * column, 1);
    program->forward(p);
}

CS_ROUTINE void cs_kem_recall_ciphertext(const cs_kem_program *program, int16_t *p, const uint8_t *kept, size_t column)
{
    CS_TRACE((), ());
    program->decompress_u(p, kept + program->u_bytes * column);
    program->forward(p);
}
