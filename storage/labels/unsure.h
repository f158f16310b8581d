#pragma once

namespace weedscope {

/// The label that an export gives to what the model was unsure of. Read back, it is no label and no class.
inline constexpr const char* unsureLabel = "Unsure";

} // namespace weedscope
