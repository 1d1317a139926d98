<!-- Fetches the Kafka broker that the tests run. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>test.stillsafe</groupId>
  <artifactId>kafka-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.1.1</version>
    </dependency>
  </dependencies>
</project>
