pkg_check_modules(Http REQUIRED IMPORTED_TARGET cpp-httplib openssl)

# The registry opens the client and the client checks servers against the cpu engine, so they are one library.
add_library(weedscope_remote OBJECT
    address.cpp
    client/connection.cpp
    client/greeting.cpp
    client/link.cpp
    client/remote_engine.cpp
    client/remote_meter.cpp
    client/served_model.cpp
    client/server_pool.cpp
    extension.cpp
    messages.cpp
    server/conversation.cpp
    server/daemon.cpp
    server/http_server.cpp
    server/model_shelf.cpp
    server/power_watch.cpp
    token.cpp
    triton_export.cpp
    wire.cpp
)
target_link_libraries(weedscope_remote PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::Http)
target_sources(weedscope_engine PRIVATE $<TARGET_OBJECTS:weedscope_remote>)
target_link_libraries(weedscope_engine INTERFACE ${Http_LINK_LIBRARIES})
