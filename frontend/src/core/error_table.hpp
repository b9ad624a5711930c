// Every error that the frontend can give. docs/errors.md is generated from this table.
#pragma once

// X(id, code, meaning). An id is never renamed or reused.
#define PGFX_ERROR_IDS(X)                                                                                              \
    X(null_pointer, INVALID_ARGUMENT, "A pointer that the call needs is null.")                                        \
    X(unknown_field, UNSUPPORTED, "A reserved field, or one from a later version of a struct, is not zero.")           \
    X(unknown_value, UNSUPPORTED, "An enum or a set of flags holds a value that this version doesn't know.")           \
    X(bad_stride, INVALID_ARGUMENT, "A list's stride is less than the size of its elements.")                          \
    X(bad_value, INVALID_ARGUMENT, "A number is outside the range that its field allows on every device.")             \
    X(misaligned, INVALID_ARGUMENT, "An offset, size, pitch or stride is not the multiple that it must be.")           \
    X(field_not_applicable, INVALID_ARGUMENT, "A field is set that has no meaning beside the others.")                 \
    X(invalid_handle, INVALID_ARGUMENT, "A handle is zero, or of another kind.")                                       \
    X(stale_handle, INVALID_ARGUMENT, "A handle names what has been destroyed, ended or closed.")                      \
    X(foreign_handle, INVALID_ARGUMENT, "A handle belongs to another device.")                                         \
    X(not_owner, INVALID_ARGUMENT, "The object, frame or device is another owner's, and not shared for this.")         \
    X(missing_feature, UNSUPPORTED, "The device lacks a feature that the call needs.")                                 \
    X(limit_exceeded, UNSUPPORTED, "A size or a count is above one of the device's limits, or polygfx's.")             \
    X(format_unsupported, UNSUPPORTED, "The device can't use the format in this way.")                                 \
    X(out_of_memory, OUT_OF_MEMORY, "The host or the device has no memory, or no handle, to spare.")                   \
    X(over_budget, OUT_OF_MEMORY, "The device's objects and recovery copies would pass `memory_budget`.")              \
    X(bad_backend_string, INVALID_ARGUMENT,                                                                            \
      "The backend string has an empty entry, or a repeated or misplaced option.")                                     \
    X(unknown_option, INVALID_ARGUMENT, "The backend has no option of that name.")                                     \
    X(bad_option, INVALID_ARGUMENT, "The backend refused an option's value.")                                          \
    X(unknown_backend, UNAVAILABLE, "No backend of that name was found.")                                              \
    X(unknown_layer, UNAVAILABLE, "No layer of that name was found.")                                                  \
    X(layer_failed, UNAVAILABLE, "A layer could not start, such as a capture whose file can't be made.")               \
    X(bad_plugin, UNAVAILABLE, "A plugin can't be loaded, or its table lacks a function.")                             \
    X(bad_registration, INVALID_ARGUMENT, "A linked backend's table is unusable, or its name is taken.")               \
    X(backend_unavailable, UNAVAILABLE, "The backend has no adapter, or its driver is not there.")                     \
    X(no_backend, UNAVAILABLE, "No entry of a list, or of `auto`, could be opened.")                                   \
    X(backend_refused, UNSUPPORTED, "The backend or its driver refused a valid object, such as a shader.")             \
    X(backend_failed, UNAVAILABLE, "The backend failed in a way that has no other id.")                                \
    X(device_lost, DEVICE_LOST, "The device is lost. Objects can still be destroyed, and the device closed.")          \
    X(contents_lost, DEVICE_LOST, "What is to be read was lost with an earlier backend. The device itself is well.")   \
    X(surface_unavailable, UNAVAILABLE, "The display, the window or the module that presents to it is not there.")     \
    X(device_inherited, INVALID_ARGUMENT, "The device was opened before `fork`, and this is the child.")               \
    X(in_callback, INVALID_ARGUMENT, "A callback tried to close or switch the device that is calling it.")             \
    X(validation_off, INVALID_ARGUMENT, "The device was opened without `driver_validation`.")                          \
    X(unknown_extension, UNSUPPORTED, "The backend has no extension of that name.")                                    \
    X(missing_usage, INVALID_ARGUMENT, "A buffer or texture was made without the usage that the call needs.")          \
    X(readback_misuse, INVALID_ARGUMENT, "A readback buffer is given a usage, initial data or a write.")               \
    X(write_out_of_range, INVALID_ARGUMENT, "A write reaches past the end of its buffer.")                             \
    X(read_out_of_range, INVALID_ARGUMENT, "A read reaches past the end of its buffer.")                               \
    X(buffer_out_of_range, INVALID_ARGUMENT, "A binding or a command reaches past the end of its buffer.")             \
    X(bad_texture_shape, INVALID_ARGUMENT, "A texture's sizes, layers or levels don't suit its dimension.")            \
    X(bad_texture_usage, INVALID_ARGUMENT,                                                                             \
      "A texture's format, usage or samples don't suit its dimension or each other.")                                  \
    X(region_out_of_range, INVALID_ARGUMENT, "A region, view or attachment lies outside its texture.")                 \
    X(missing_aspect, INVALID_ARGUMENT, "The format has no such aspect.")                                              \
    X(bad_data_layout, INVALID_ARGUMENT,                                                                               \
      "A row pitch or an image height is too small for the region, or absurdly large.")                                \
    X(data_too_short, INVALID_ARGUMENT, "The caller's memory ends before the region's last row.")                      \
    X(multisampled_transfer, INVALID_ARGUMENT, "A multisampled texture can't be written, read or copied.")             \
    X(bad_view, INVALID_ARGUMENT, "A view's dimension or format doesn't suit its texture.")                            \
    X(copy_mismatch, INVALID_ARGUMENT, "The two textures of a copy differ in format or dimension.")                    \
    X(copy_overlap, INVALID_ARGUMENT, "The source and the destination of a copy overlap.")                             \
    X(bad_sampler, INVALID_ARGUMENT,                                                                                   \
      "A sampler's LOD range is not a range, or it has anisotropy without linear filters.")                            \
    X(repeated_binding, INVALID_ARGUMENT, "A layout or a bind group gives one binding twice.")                         \
    X(missing_binding, INVALID_ARGUMENT, "A bind group leaves out a binding of its layout.")                           \
    X(unknown_binding, INVALID_ARGUMENT, "A bind group gives a binding that its layout lacks.")                        \
    X(binding_mismatch, INVALID_ARGUMENT, "A view's dimension, type, samples or format differs from its layout's.")    \
    X(invalid_shader, INVALID_ARGUMENT, "The code is not valid SPIR-V for Vulkan, or its constants make it invalid.")  \
    X(unsupported_shader, UNSUPPORTED, "The SPIR-V uses something that no polygfx device runs.")                       \
    X(unknown_entry_point, INVALID_ARGUMENT, "The module has no such entry point, or has several and none is named.")  \
    X(repeated_constant, INVALID_ARGUMENT, "A stage gives one specialisation constant twice.")                         \
    X(missing_stage, INVALID_ARGUMENT, "A pipeline lacks a shader stage that it needs.")                               \
    X(shader_binding_mismatch, INVALID_ARGUMENT,                                                                       \
      "A shader's binding is missing from the layouts, or differs from them.")                                         \
    X(vertex_input_mismatch, INVALID_ARGUMENT, "A vertex shader's input has no attribute, or one of another type.")    \
    X(stage_interface_mismatch, INVALID_ARGUMENT, "A stage's input has no matching output in the stage before.")       \
    X(fragment_output_mismatch, INVALID_ARGUMENT,                                                                      \
      "A colour target has no output, or one of another type or without alpha.")                                       \
    X(attribute_past_stride, INVALID_ARGUMENT, "A vertex attribute ends past its buffer's stride.")                    \
    X(bad_topology, INVALID_ARGUMENT, "The topology doesn't suit the stages, the restart or the control points.")      \
    X(bad_tessellation, INVALID_ARGUMENT, "The tessellation stages leave out a mode, or disagree about one.")          \
    X(missing_point_size, INVALID_ARGUMENT, "A pipeline draws points, and its shader doesn't write the point size.")   \
    X(unused_group, INVALID_ARGUMENT, "The pipeline has no layout for that group.")                                    \
    X(frame_open, INVALID_ARGUMENT, "A frame is open already.")                                                        \
    X(frame_not_ended, INVALID_ARGUMENT, "The frame to wait for has not been ended.")                                  \
    X(frame_full, OUT_OF_MEMORY, "A frame's or a bundle's commands and uploads would pass `frame_bytes`.")             \
    X(pass_open, INVALID_ARGUMENT, "The call belongs between passes, and a pass is open.")                             \
    X(wrong_encoder, INVALID_ARGUMENT, "The call belongs in another kind of pass, or not in a bundle.")                \
    X(unbalanced_debug_group, INVALID_ARGUMENT, "A debug group is still open, or there is none to close.")             \
    X(write_after_use, INVALID_ARGUMENT, "The open pass has already used the object that is to be written.")           \
    X(read_of_open_frame, INVALID_ARGUMENT, "The open frame has written the object that is to be read.")               \
    X(hazard, INVALID_ARGUMENT, "A render pass or a dispatch writes something and also uses it in another way.")       \
    X(no_attachments, INVALID_ARGUMENT, "A render pass or a bundle has no attachment.")                                \
    X(attachment_mismatch, INVALID_ARGUMENT, "A pass's attachments differ in size or samples.")                        \
    X(bad_resolve, INVALID_ARGUMENT, "A resolve is not from 4 samples of non-integer colour to 1 of the same size.")   \
    X(target_mismatch, INVALID_ARGUMENT, "A pipeline's or a bundle's formats or samples differ from the pass's.")      \
    X(read_only_aspect, INVALID_ARGUMENT, "A read-only aspect would be cleared, discarded or written.")                \
    X(dynamic_offset_count, INVALID_ARGUMENT, "The number of dynamic offsets is not that of the group's layout.")      \
    X(no_pipeline, INVALID_ARGUMENT, "A draw or a dispatch comes before any pipeline is set.")                         \
    X(no_bind_group, INVALID_ARGUMENT, "A group that the pipeline needs is not set.")                                  \
    X(no_vertex_buffer, INVALID_ARGUMENT, "A vertex buffer that the pipeline needs is not set.")                       \
    X(no_index_buffer, INVALID_ARGUMENT, "An indexed draw comes before any index buffer is set.")                      \
    X(layout_mismatch, INVALID_ARGUMENT, "A bind group's layout, or a storage format in it, is not the pipeline's.")   \
    X(binding_too_small, INVALID_ARGUMENT, "A buffer binding is smaller than the shader's block.")                     \
    X(sampler_mismatch, INVALID_ARGUMENT, "A sampler doesn't suit its texture, or the way the shader samples it.")     \
    X(draw_out_of_range, INVALID_ARGUMENT, "A draw reaches past its index buffer or a vertex buffer.")                 \
    X(query_out_of_range, INVALID_ARGUMENT, "The set has no such query.")                                              \
    X(wrong_query_kind, INVALID_ARGUMENT, "The set holds queries of the other kind.")                                  \
    X(unbalanced_query, INVALID_ARGUMENT, "An occlusion query is still open, or there is none to end.")                \
    X(query_reused, INVALID_ARGUMENT, "A pass uses one occlusion query twice.")
