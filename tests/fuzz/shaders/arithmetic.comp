#version 450
layout(binding = 0) buffer Data { vec4 a; vec4 b; ivec4 i; uvec4 u; mat3 m; };

void main() {
    a = smoothstep(a, b, fract(a)) + mix(a, b, lessThan(a, b)) * ldexp(b, i) - mod(a, b.x);
    b.xyz = refract(normalize(a.xyz), cross(a.zyx, b.xyw), determinant(m)) * inverse(transpose(m));
    ivec4 exponent;
    a += frexp(b, exponent) + modf(a, b) + atan(a, b) + pow(a, vec4(2.0)) + unpackUnorm4x8(u.x);
    i = bitfieldInsert(i, exponent, i.x, 3) + findMSB(u) + (i << 2) + ivec4(a) + ivec4(isnan(b));
    umulExtended(u.x, u.y / 3u, u.z, u.w);
    u.x = uaddCarry(packHalf2x16(a.xy), floatBitsToUint(a[i.y]), u.y) % 8u + uint(any(equal(i, ivec4(1))));
    m = outerProduct(a.xyz, b.xyz) * m;
}
