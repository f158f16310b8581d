<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Report</name>
    <message numerus="yes">
        <source>%1: %Ln label(s).</source>
        <translation>
            <numerusform>%1: %Ln label.</numerusform>
            <numerusform>%1: %Ln labels.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Not on the map, for want of a position: %Ln photo(s).</source>
        <translation>
            <numerusform>Not on the map, for want of a position: %Ln photo.</numerusform>
            <numerusform>Not on the map, for want of a position: %Ln photos.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>weedscope::ui::Errands</name>
    <message numerus="yes">
        <source>Labelled %Ln photo(s).</source>
        <translation>
            <numerusform>Labelled %Ln photo.</numerusform>
            <numerusform>Labelled %Ln photos.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Placed %Ln photo(s) on the track.</source>
        <translation>
            <numerusform>Placed %Ln photo on the track.</numerusform>
            <numerusform>Placed %Ln photos on the track.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Found %Ln photo(s).</source>
        <translation>
            <numerusform>Found %Ln photo.</numerusform>
            <numerusform>Found %Ln photos.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>weedscope::ui::Notices</name>
    <message numerus="yes">
        <source>%Ln file(s) could not be read. %1</source>
        <translation>
            <numerusform>%Ln file could not be read. %1</numerusform>
            <numerusform>%Ln files could not be read. %1</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%Ln photo(s) far larger than what the model learnt from. Shrunk whole, a drone frame says little.</source>
        <translation>
            <numerusform>%Ln photo is far larger than what the model learnt from. Shrunk whole, a drone frame says little.</numerusform>
            <numerusform>%Ln photos are far larger than what the model learnt from. Shrunk whole, a drone frame says little.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>weedscope::ui::ReviewPage</name>
    <message numerus="yes">
        <source>%Ln photo(s)</source>
        <translation>
            <numerusform>%Ln photo</numerusform>
            <numerusform>%Ln photos</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>weedscope::ui::Runner</name>
    <message numerus="yes">
        <source>Named %Ln photo(s) in %L1 s on %2.</source>
        <translation>
            <numerusform>Named %Ln photo in %L1 s on %2.</numerusform>
            <numerusform>Named %Ln photos in %L1 s on %2.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Stopped after %Ln photo(s). Nothing is lost; press Continue to name the rest.</source>
        <translation>
            <numerusform>Stopped after %Ln photo. Nothing is lost; press Continue to name the rest.</numerusform>
            <numerusform>Stopped after %Ln photos. Nothing is lost; press Continue to name the rest.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>weedscope::ui::Bencher</name>
    <message numerus="yes">
        <source>Measured %Ln result(s).</source>
        <translation>
            <numerusform>Measured %Ln result.</numerusform>
            <numerusform>Measured %Ln results.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Stopped after %Ln result(s), which are kept.</source>
        <translation>
            <numerusform>Stopped after %Ln result, which is kept.</numerusform>
            <numerusform>Stopped after %Ln results, which are kept.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>weedscope::ui::BenchForm</name>
    <message numerus="yes">
        <source>%Ln result(s), in %1 or more.</source>
        <translation>
            <numerusform>%Ln result, in %1 or more.</numerusform>
            <numerusform>%Ln results, in %1 or more.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>PowerDialogs</name>
    <message numerus="yes">
        <source>What did the meter show during the %Ln selected result(s)? The figure is marked as entered wherever it appears.</source>
        <translation>
            <numerusform>What did the meter show during the %Ln selected result? The figure is marked as entered wherever it appears.</numerusform>
            <numerusform>What did the meter show during the %Ln selected results? The figure is marked as entered wherever it appears.</numerusform>
        </translation>
    </message>
</context>
</TS>
