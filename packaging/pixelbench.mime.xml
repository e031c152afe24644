<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pixelbench+json">
    <comment>pixelbench pipeline or result</comment>
    <sub-class-of type="application/json"/>
    <icon name="pixelbench"/>
    <!-- Below JSON's own weight of 50, so that only the content can make a file ours. -->
    <glob pattern="*.json" weight="40"/>
    <magic priority="80">
      <match type="string" value='"nodes"' offset="0:512">
        <match type="string" value='"op"' offset="0:1024"/>
      </match>
      <match type="string" value='"machine"' offset="0:1024">
        <match type="string" value='"devices"' offset="0:2048"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
