"""GLSL 1.20, which every desktop driver has. Each pair is a vertex shader and a fragment shader.

Lines are drawn as quads that fade at their rims. That is smooth without multisampling, which halves the frame
rate of a software driver, and gives any width and dashes on drivers that have neither.
"""

PREAMBLE = """#version 120
uniform mat4 to_clip;
uniform mat4 to_eye;
uniform vec2 half_view;  // device pixels, as are size and dash
uniform float size;
uniform float dash;
uniform float opacity;
varying vec4 tint;
"""
UNIFORMS = ("to_clip", "to_eye", "half_view", "size", "dash", "opacity")
ATTRIBUTES = {"position": 3, "colour": 4, "other": 3, "corner": 2}  # in order in a row of a buffer, with their widths

TRIANGLES = (
    """
    attribute vec3 position; attribute vec4 colour; attribute vec3 other;  // the normal, or zero
    void main() {
        gl_Position = to_clip * vec4(position, 1.0);
        tint = colour;
        if (length(other) > 0.0) {
            vec3 normal = normalize(mat3(to_eye) * other);
            if (normal.z < -0.001) normal = -normal;  // an oblique view shows faces that are edge on
            float light = 0.5 + 0.5 * dot(normal, normalize(vec3(-0.45, 0.75, 0.5)));
            tint.rgb *= mix(vec3(0.36, 0.41, 0.56), vec3(1.06), light);
        }
    }
    """,
    "void main() { gl_FragColor = tint; }",
)

LINES = (
    """
    attribute vec3 position; attribute vec4 colour; attribute vec3 other;  // the line's start and end
    attribute vec2 corner;  // 0 or 1 along it, and -1 or 1 across
    const float CHORD = 24.0;  // pixels
    varying vec3 place;  // pixels along and across, and 1, all times w to undo perspective correction
    void main() {
        vec4 a = to_clip * vec4(position, 1.0), b = to_clip * vec4(other, 1.0);
        float a_inside = a.z + a.w, b_inside = b.z + b.w;
        vec4 cut = mix(a, b, a_inside / (a_inside - b_inside));
        if (a_inside < 0.0 && b_inside > 0.0) a = cut;
        if (b_inside < 0.0 && a_inside > 0.0) b = cut;
        vec2 run = (b.xy / b.w - a.xy / a.w) * half_view;
        vec2 along = run / max(length(run), 1e-6);
        float across = corner.y * (size / 2.0 + 0.5);
        gl_Position = mix(a, b, corner.x);
        // The short chords of a curve overlap at their joints, and take their dashes from where they are in the view.
        bool is_chord = length(run) < CHORD;
        vec2 pixel = gl_Position.xy / gl_Position.w * half_view;
        float reach = is_chord ? (abs(along.x) > abs(along.y) ? pixel.x : pixel.y) : corner.x * length(run);
        float overlap = is_chord && colour.a == 1.0 && dash == 0.0 ? corner.x - 0.5 : 0.0;
        gl_Position.xy += (vec2(-along.y, along.x) * across + along * overlap) / half_view * gl_Position.w;
        place = vec3(reach, across, 1.0) * gl_Position.w;
        tint = colour;
    }
    """,
    """
    varying vec3 place;
    void main() {
        vec2 pixel = place.xy / place.z;
        float cover = clamp(size / 2.0 + 0.5 - abs(pixel.y), 0.0, 1.0);
        if (dash > 0.0) cover *= clamp(0.3 * dash + 0.5 - abs(mod(pixel.x, dash) - dash / 2.0), 0.0, 1.0);
        gl_FragColor = vec4(tint.rgb, tint.a * cover * opacity);
    }
    """,
)

DOTS = (
    """
    attribute vec3 position; attribute vec4 colour;
    void main() {
        gl_Position = to_clip * vec4(position, 1.0);
        gl_PointSize = size + 1.0;
        tint = colour;
    }
    """,
    """
    void main() {
        float cover = clamp((0.5 - length(gl_PointCoord - 0.5)) * (size + 1.0), 0.0, 1.0);
        if (cover == 0.0) discard;
        gl_FragColor = vec4(tint.rgb, tint.a * cover);
    }
    """,
)
