#pragma once

namespace weedscope {

/// How far the ground moved between two frames, in shares of their width and height. None if it was not measured.
struct GroundShift {
    double right = 0;
    double down = 0;
};

} // namespace weedscope
