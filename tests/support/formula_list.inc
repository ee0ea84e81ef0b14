/* What each elementwise op should give. formulas.c includes this once for integers, where a, b and
 * c are 128-bit and the result is wrapped, and once for floats, where they are long double. A
 * scalar is b, and `dst` is what the destination held.
 *
 * The name is the op's without its "t": "add" serves tadd, tadds, trowexpandadd and tcolexpandadd.
 * A float result must be correctly rounded, with the sign of zero, unless it is marked
 * WITHIN(ulps, ...) or EITHER_ZERO(...). STEP(a, *, b) rounds one operation as the dtype's
 * arithmetic does, so a formula that rounds twice needs FOR_FLOATS with a STEP, and FOR_INTEGERS
 * without. Use times(a, b) for a product of integers, which can overflow even 128 bits.
 */
FOR_ANY("add", a + b);
FOR_ANY("sub", a - b);
FOR_ANY("mul", times(a, b));
FOR_ANY("neg", -a);
FOR_ANY("min", EITHER_ZERO(-larger(-a, -b)));
FOR_ANY("max", EITHER_ZERO(larger(a, b)));
FOR_ANY("relu", EITHER_ZERO(larger(a, 0)));
FOR_ANY("addc", STEP(a, +, b) + c);
FOR_ANY("addsc", STEP(a, +, b) + c);
FOR_ANY("subc", STEP(a, -, b) + c);
FOR_ANY("subsc", STEP(a, -, b) + c);

FOR_FLOATS("abs", fabsl(a));
FOR_INTEGERS("abs", a < 0 ? -a : a);
FOR_FLOATS("div", a / b);
FOR_INTEGERS("div", b ? a / b : 0);
FOR_FLOATS("divs_rev", b / a);
FOR_INTEGERS("divs_rev", a ? b / a : 0);
FOR_FLOATS("fmod", fmodl(a, b));
FOR_INTEGERS("fmod", b ? a % b : 0);
FOR_FLOATS("rem", floored_remainder(a, b));
FOR_INTEGERS("rem", b ? (a % b + b) % b : 0);
FOR_FLOATS("pow", WITHIN(2, powl(a, b)));
FOR_INTEGERS("pow", integer_power(a, b));
FOR_FLOATS("log", WITHIN(2, logl(a)));
FOR_INTEGERS("log", a > 0 ? (any_integer)logl((any_number)a) : 0);

FOR_FLOATS("exp", WITHIN(2, expl(a)));
FOR_FLOATS("expdif", WITHIN(2, a == -INFINITY ? 0 : expl(STEP(a, -, b))));
FOR_FLOATS("sqrt", sqrtl(a));
FOR_FLOATS("rsqrt", WITHIN(2, 1 / sqrtl(a)));
FOR_FLOATS("recip", 1 / a);
FOR_FLOATS("tanh", WITHIN(4, tanhl(a)));
FOR_FLOATS("sigmoid", WITHIN(4, 1 / (1 + expl(-a))));
FOR_FLOATS("erf", WITHIN(4, erfl(a)));
FOR_FLOATS("sin", WITHIN(4, sinl(a)));
FOR_FLOATS("cos", WITHIN(4, cosl(a)));
FOR_FLOATS("silu", WITHIN(4, fmaxl(a, -1e4L) / (1 + expl(-a))));
FOR_FLOATS("gelu", WITHIN(4, fmaxl(a, -1e4L) * erfcl(-a / sqrtl(2)) / 2));
FOR_FLOATS("gelu_tanh", WITHIN(4, fmaxl(a, -1e4L) / (1 + expl(-sqrtl(8 / acosl(-1)) *
                                                              (a + 0.044715L * a * a * a)))));
FOR_FLOATS("prelu", a > 0 ? a : a * b);
FOR_FLOATS("lrelu", a > 0 ? a : a * b);
FOR_FLOATS("subrelu", EITHER_ZERO(larger(a - b, 0)));
FOR_FLOATS("muladddst", MULTIPLY_ADD(a, b, dst));
FOR_FLOATS("axpy", MULTIPLY_ADD(a, b, dst));
FOR_FLOATS("fusedmuladd", MULTIPLY_ADD(a, dst, b));
FOR_FLOATS("fusedmuladdrelu", EITHER_ZERO(larger(MULTIPLY_ADD(a, dst, b), 0)));

FOR_INTEGERS("and", a &b);
FOR_INTEGERS("or", a | b);
FOR_INTEGERS("xor", a ^ b);
FOR_INTEGERS("not", ~a);
FOR_INTEGERS("shl", b >= 0 && b < bits ? (any_integer)((uint64_t)a << b) : 0);
FOR_INTEGERS("shr", b >= 0 && b < bits ? a >> b : -(a < 0));
