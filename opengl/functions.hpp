// The OpenGL functions that the backend calls, by the version that brought them.
#pragma once

#define GL_GLEXT_PROTOTYPES // For their types. Nothing links to them.
#include <GL/glcorearb.h>

// clang-format off
#define PGFX_GL_33(X)                                                                                                  \
    X(ActiveTexture) X(AttachShader) X(BeginQuery) X(BindBuffer) X(BindBufferRange) X(BindFramebuffer) X(BindSampler)  \
    X(BindTexture) X(BindVertexArray) X(BlendColor) X(BlendEquationSeparate) X(BlendFuncSeparate) X(BlitFramebuffer)   \
    X(BufferData) X(BufferSubData) X(CheckFramebufferStatus) X(ClampColor) X(ClearBufferfv) X(ClearBufferiv)           \
    X(ClearBufferuiv) X(ClientWaitSync) X(ColorMaski) X(CompileShader) X(CompressedTexSubImage2D)                      \
    X(CompressedTexSubImage3D) X(CopyBufferSubData) X(CreateProgram) X(CreateShader) X(CullFace) X(DeleteBuffers)      \
    X(DeleteFramebuffers) X(DeleteProgram) X(DeleteQueries) X(DeleteSamplers) X(DeleteShader) X(DeleteSync)            \
    X(DeleteTextures) X(DepthFunc) X(DepthMask) X(DepthRange) X(DetachShader) X(Disable) X(Disablei)                   \
    X(DisableVertexAttribArray) X(DrawArraysInstanced) X(DrawBuffers) X(DrawElementsInstancedBaseVertex) X(Enable)     \
    X(Enablei) X(EnableVertexAttribArray) X(EndQuery) X(FenceSync) X(Finish) X(Flush) X(FramebufferTexture)            \
    X(FramebufferTexture2D) X(FramebufferTextureLayer) X(FrontFace) X(GenBuffers) X(GenFramebuffers) X(GenQueries)     \
    X(GenSamplers) X(GenTextures) X(GenVertexArrays) X(GetBufferSubData) X(GetError) X(GetFloatv) X(GetIntegeri_v)     \
    X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) X(GetQueryObjectui64v) X(GetQueryiv) X(GetShaderInfoLog)       \
    X(GetShaderiv) X(GetString) X(GetStringi) X(GetTexImage) X(GetUniformBlockIndex) X(GetUniformLocation)             \
    X(LinkProgram) X(MapBufferRange) X(PixelStorei) X(PointParameteri) X(PolygonOffset) X(PrimitiveRestartIndex)       \
    X(ProvokingVertex) X(QueryCounter) X(ReadBuffer) X(ReadPixels) X(SamplerParameterf) X(SamplerParameterfv)          \
    X(SamplerParameteri) X(Scissor) X(ShaderSource) X(StencilFuncSeparate) X(StencilMask) X(StencilOpSeparate)         \
    X(TexBuffer) X(TexImage1D) X(TexImage2D) X(TexImage2DMultisample) X(TexImage3D) X(TexImage3DMultisample)           \
    X(TexParameteri) X(TexSubImage1D) X(TexSubImage2D) X(TexSubImage3D) X(Uniform1i) X(Uniform3i) X(Uniform4f)         \
    X(Uniform4uiv) X(UniformBlockBinding) X(UseProgram) X(VertexAttribDivisor) X(VertexAttribIPointer)                 \
    X(VertexAttribPointer) X(Viewport)

#define PGFX_GL_45(X)                                                                                                  \
    X(BindImageTexture) X(BindVertexBuffer) X(BlendEquationSeparatei) X(BlendFuncSeparatei) X(BufferStorage)           \
    X(ClearBufferSubData) X(ClipControl) X(CopyImageSubData) X(DispatchCompute) X(DispatchComputeIndirect)             \
    X(DrawArraysInstancedBaseInstance) X(DrawElementsInstancedBaseVertexBaseInstance) X(GetCompressedTextureSubImage)  \
    X(GetGraphicsResetStatus) X(GetInternalformativ) X(GetTextureSubImage) X(MemoryBarrier) X(MultiDrawArraysIndirect) \
    X(MultiDrawElementsIndirect) X(PatchParameteri) X(TexBufferRange) X(TexStorage1D) X(TexStorage2D)                  \
    X(TexStorage2DMultisample) X(TexStorage3D) X(TexStorage3DMultisample) X(TextureView) X(VertexAttribFormat)         \
    X(VertexAttribIFormat) X(VertexBindingDivisor)

#define PGFX_GL_DEBUG(X) X(DebugMessageCallback) X(ObjectLabel) X(PopDebugGroup) X(PushDebugGroup)
// clang-format on

namespace pgfx::opengl {

// A function beyond the context's level is null, so a call to one can't go unnoticed.
struct Functions {
#define PGFX_GL_MEMBER(name) decltype(&gl##name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    PGFX_GL_33(PGFX_GL_MEMBER)
    PGFX_GL_45(PGFX_GL_MEMBER)
    PGFX_GL_DEBUG(PGFX_GL_MEMBER)
    PGFX_GL_MEMBER(PolygonOffsetClamp)
#undef PGFX_GL_MEMBER
};

} // namespace pgfx::opengl
