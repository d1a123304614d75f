/*
 * The transforms and dots for Arm cores with the DSP extension, two coefficients at a time. The assembly needs r9, so a
 * build that reserves it gets the portable twins, whose results are equal mod q.
 */
#ifndef CS_ML_KEM_DSP_H
#define CS_ML_KEM_DSP_H

#include "assembly/naked.h"
#include "ml_kem/ring.h"

cs_kem_transform cs_kem_forward_dsp, cs_kem_inverse_dsp;
cs_kem_dot cs_kem_dot1_dsp, cs_kem_dot2_dsp, cs_kem_dot3_dsp, cs_kem_dot4_dsp;

#endif
