#include "app/commands/spray_options.h"

#include "app/commands/survey_options.h"

namespace weedscope::commands {

void addSprayOptions(CLI::App& command, SpraySettings& settings)
{
    constexpr const char* group = "Spray events";
    CLI::Option* spray =
        command.add_option("--spray", settings.species, "Emit spray events for this species; repeat for more")
            ->allow_extra_args(false)
            ->option_text("NAME")
            ->group(group);
    const auto add = [&](const char* name, auto& value, const char* text, const char* help) {
        return command.add_option(name, value, help)->option_text(text)->group(group)->needs(spray);
    };
    const auto setView = [&settings](const std::vector<double>& sides) {
        settings.viewWidthMm = sides[0];
        settings.viewHeightMm = sides[1];
    };
    spray->needs(
        add("--nozzle-distance", settings.nozzleDistanceMm, "MM", "From the middle of the view back to the nozzles"));
    add("--speed", settings.speedKmh, "KM/H", "The ground speed (default: the position source's)");
    command
        .add_option_function<std::vector<double>>("--view", setView,
                                                  "The ground that a frame shows, in mm (default: 450x280)")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->option_text("WIDTHxHEIGHT")
        ->group(group)
        ->needs(spray);
    addWordOption(
        command, "--ahead", {"top", "right", "bottom", "left"},
        [&settings](int edge) { settings.ahead = static_cast<Ahead>(edge); },
        "The edge of the frame that faces forward (default: top)")
        ->group(group)
        ->needs(spray);
    add("--lanes", settings.lanes, "N", "Nozzles for each camera (default: 1)");
    add("--spray-margin", settings.marginMm, "MM", "Also spray this far before and after a plant (default: 20)");
    add("--spray-delay", settings.delayMs, "MS", "The camera's and the valve's delays together (default: 0)");
    add("--stale-after", settings.oldestMs, "MS", "An older result never sprays (default: 100)");
    add("--spray-log", settings.logFile, "FILE", "Append the events to this file or pipe, as JSON lines");
    CLI::Option* broker = add("--mqtt", settings.mqtt.broker, "URL", "Publish them to mqtt://HOST[:PORT], or mqtts://");
    add("--mqtt-topic", settings.mqtt.topic, "TOPIC", "Under this topic (default: weedscope/spray)")->needs(broker);
    add("--mqtt-user", settings.mqtt.user, "NAME", "As this user")->needs(broker);
    add("--mqtt-password-file", settings.mqtt.passwordFile, "FILE", "With the password in this file")->needs(broker);
    add("--mqtt-ca-file", settings.mqtt.caFile, "FILE", "Trust this certificate authority alone")->needs(broker);
}

} // namespace weedscope::commands
